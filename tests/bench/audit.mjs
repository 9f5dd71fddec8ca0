// `jinhua audit` on files: its speed on one core, and that its memory does not grow with the games.
import { games, heading, leastOf, report, timed } from "./kit.mjs";

const cpu = (command) => async () => (await timed(command)).cpu;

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
}
