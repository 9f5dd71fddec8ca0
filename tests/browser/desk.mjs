// Working the forms of the referee's page.
import { enterToken, withPage } from "./chromium.mjs";

/** Opens an event's page, by default with the admin token. */
export const withDesk = (browser, daemon, event, { token = daemon.token, refusals }, use) =>
  withPage(browser, `${daemon.url}/?page=standings&event=${event}`, { refusals }, async (page) => {
    await enterToken(page, token);
    await use(page);
  });

export const click = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const see = (scope, text) => scope.getByText(text).first().waitFor();

export async function unfold(scope, title) {
  const summary = scope.locator("summary", { hasText: title }).first();
  await summary.click();
  return summary.locator("..");
}

export async function fillIn(scope, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = scope.locator(`[name=${name}]`);
    const isMenu = await control.evaluate(({ localName }) => localName === "select");
    await (isMenu ? control.selectOption(value) : control.fill(value));
  }
}
