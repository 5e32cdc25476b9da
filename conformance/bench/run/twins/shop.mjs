// The shop's flows are plain enough to translate step by step.
export default (page, url, steps) => {
  const find = ({ text, id }) =>
    (id ? page.locator(`[id="${id}"], [aria-label="${id}"]`) : page.getByText(new RegExp(`^${text}$`, "i"))).first();
  const commands = {
    launchApp: () => page.goto(url),
    tapOn: (step) => find(step).click(),
    inputText: (step) => page.keyboard.type(step.text),
    assertVisible: (step) => find(step).waitFor(),
    assertNotVisible: (step) => find(step).waitFor({ state: "hidden" }),
    back: () => page.goBack(),
  };
  return steps.map((step) => () => commands[step.command](step));
};
