// Audits: their speed on one core, that memory does not grow with the games, and what they cost a daemon's uploads.
import { withDaemon } from "../e2e/harness.mjs";
import { filesIn, games, heading, leastOf, load, report, requestFile, split, timed, upload } from "./kit.mjs";

const cpu = (command) => async () => (await timed(command)).cpu;

/** The time that an upload takes, with the same games stored either way. */
function uploadTime(stored, uploads, isAudited) {
  return withDaemon({ args: ["--quiet"] }, async (daemon) => {
    await upload(daemon, stored);
    let isLoaded = true;
    const audit = async () => {
      while (isAudited && isLoaded) await daemon.get("/v1/audit");
    };
    const [{ rate }] = await Promise.all([load(daemon, 64, uploads).finally(() => (isLoaded = false)), audit()]);
    return 1 / rate;
  });
}

export async function measureDaemon() {
  heading("`audit` on a daemon");
  const stored = await games("signed", 1000);
  const uploads = requestFile(filesIn(await split(await games("beside-audit", 3000))));
  const least = await leastOf(3, {
    alone: () => uploadTime(stored, uploads, false),
    audited: () => uploadTime(stored, uploads, true),
  });
  report("uploads during audits: time against none", least.audited / least.alone, "x", { most: 1.05 });
  await withDaemon({}, async (daemon) => {
    await upload(daemon, stored);
    const { seconds } = await leastOf(3, { seconds: async () => (await timed("jinhua audit", daemon.env)).seconds });
    report("stored games of 8 hands, one thread", 1000 / seconds, "games/s", { least: 1000 });
  });
}

export async function measure() {
  heading("`audit` on files");
  const [signed, large] = [await games("signed", 1000), await games("large", 10000)];
  const unsigned = await games("unsigned", 2000, "--transcript");
  const least = await leastOf(5, {
    verify: cpu(`jinhua verify --jobs 1 ${signed}`),
    signed: cpu(`jinhua audit --jobs 1 ${signed}`),
    unsigned: cpu(`jinhua audit --jobs 1 ${unsigned}`),
  });
  report("signed games of 8 hands, one core", 1000 / least.signed, "games/s", { least: 1000 });
  report("... time against `verify`", least.signed / least.verify, "x");
  report("transcripts, one core", 2000 / least.unsigned, "games/s", { least: 1000 });
  const peak = async (file) => (await timed(`jinhua audit ${file}`)).mib;
  const [few, many] = [await peak(signed), await peak(large)];
  report("peak memory on 10,000 games", many, "MiB", { most: 64 });
  report("... against 1,000 games", many / few, "x", { most: 1.2 });
  await measureDaemon();
}
