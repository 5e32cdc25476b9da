// The steps of conformance/apps/rnw/flows/shop.yaml, one for one.
export default (page, url) => {
  const text = (t) => page.getByText(t, { exact: true }).filter({ visible: true }).last();
  const field = (placeholder) => page.getByPlaceholder(placeholder);
  const id = (testID) => page.getByTestId(testID);
  const type = (keys) => page.keyboard.type(keys);
  return [
    () => page.goto(url),
    () => field("Email").click(),
    () => type("ann@example.com"),
    () => field("Password").click(),
    () => type("nope"),
    () => text("Log in").click(),
    () => text("Wrong password").waitFor(),
    () => id("password").click(),
    () => id("password").clear(),
    () => type("hunter2!"),
    () => page.keyboard.press("Enter"),
    () => id("otp-0").click(),
    () => type("4821"),
    () => {}, // a click scrolls to its target
    () => text("Tea 60").click(),
    () => text("About Tea 60").waitFor(),
    () => text("Tea 60").waitFor({ state: "hidden" }),
    () => text("+").dblclick(),
    () => text("Quantity: 3").waitFor(),
    () => text("Add to cart").click(),
    () => text("Add 3 to your cart?").waitFor(),
    () => text("Add to cart").click(),
    async () => {
      await page.getByRole("dialog").waitFor({ state: "hidden" }); // it takes the focus back as it closes
      await field("Search").click();
    },
    () => type("Tea 25"),
    () => text("Tea 60").waitFor({ state: "hidden" }),
    () => text("Tea 250").click({ delay: 3000 }), // as long as longPressOn holds
    () => text("Favourite").waitFor(),
    () => text("Cart").click(),
    () => text("3 x Tea 60").waitFor(),
    async () => {
      const row = await text("3 x Tea 60").boundingBox();
      await text("3 x Tea 60").hover();
      await page.mouse.down();
      await page.mouse.move(row.x + row.width / 10, row.y + row.height / 2, { steps: 10 });
      await page.mouse.up();
    },
    () => text("Delete").click(),
    () => text("Your cart is empty").waitFor(),
    () => text("Profile").click(),
    () => id("name").click(),
    () => id("name").clear(),
    () => type("Bea"),
    () => field("Bio").click(),
    () => type("Likes tea"),
    () => page.getByRole("switch").click(),
    () => text("Save").click(),
    () => text("Saved [Bea] [Likes tea] true").waitFor(),
  ];
};
