// Starts a report, which carries its game, and its words and its verdict in every language.
import { openFrame, setTitle } from "../common/frame.js";
import { showGame } from "./viewer.js";
import { chooseLanguage } from "../common/words.js";

const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const { words, verdict } = report.languages[chooseLanguage()];
showGame(openFrame(words), { ...report.replay, verdict }, { stored: report.stored });
setTitle(verdict.id);
