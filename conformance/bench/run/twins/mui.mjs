// The steps of conformance/apps/mui/flows/booking.yaml, one for one.
export default (page, url) => {
  const text = (t) => page.getByText(t, { exact: true }).filter({ visible: true }).last();
  const box = (name) => page.getByRole("combobox", { name });
  return [
    () => page.goto(url),
    () => page.getByLabel("Full name").click(),
    () => page.keyboard.type("Ann Example"),
    () => box("Plan").click(),
    () => text("Pro").click(),
    () => box("Floor").click(),
    () => {}, // a click scrolls to its target
    () => text("Floor 45").click(),
    () => box("City").click(),
    () => page.keyboard.type("Zür"),
    () => text("Zürich").click(),
    () => page.getByLabel("Choose date").first().click(),
    () => page.getByLabel("Next month").click(),
    async () => {
      await page.locator(".MuiPickersSlideTransition-slideExit").waitFor({ state: "hidden" });
      await text("15").click();
    },
    async () => {
      await page.getByRole("dialog").waitFor({ state: "hidden" });
      await text("MM").click();
    },
    () => page.keyboard.type("04202031"),
    () => text("I agree").click(),
    () => page.getByRole("checkbox", { name: "I agree", checked: true }).waitFor(),
    () => text("Book").click(),
    () => text("Book this stay?").waitFor(),
    () => text("Book").click(),
    () => text("Booked").waitFor(),
    () => text("Ann Example / Pro / 45 / Zürich / 2031-04-15 / 2031-04-20 / 20").waitFor(),
    () => text("Booked").waitFor({ state: "hidden" }),
  ];
};
