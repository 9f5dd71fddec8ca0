// One game, by its hands.
import { games, shell, upload } from "../kit.mjs";

export async function oneGame(hands, { command, request, page }, { daemon }) {
  const file = await games(`hands${hands}`, 1, `--hands ${hands} --event long`);
  const allSigned = await games(`signed${hands}`, 1, `--hands ${hands} --all-signatures`);
  const [digest] = await upload(daemon, file);
  return {
    "`verify`": await command(`jinhua verify ${file}`),
    "`verify`, all signatures kept": await command(`jinhua verify ${allSigned}`),
    "`explain`": await command(`jinhua explain ${file}`),
    "`report`": await command(`jinhua report -o - ${file}`),
    "`wall`": await command(`jinhua wall --hand ${hands} ${file}`),
    "`POST /v1/verify`": await request("POST", "/v1/verify", await shell(`zstd -dc ${file}`)),
    "`GET` the verdict": await request("GET", `/v1/games/${digest}`),
    "`GET` the record": await request("GET", `/v1/games/${digest}/record`),
    "`GET` the replay": await request("GET", `/v1/games/${digest}/replay`),
    "the game's page": await page(`/games/${digest}`, ".board .tile"),
  };
}
