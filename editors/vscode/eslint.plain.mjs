// For the plain JavaScript outside the extension, which borrows its eslint. Run it from the repository's root.
import js from "@eslint/js";
import globals from "globals";

const script = (files, known) => ({ files, languageOptions: { sourceType: "script", globals: known } });

export default [
  js.configs.recommended,
  script(["engine/report/**", "engine/trace/**", "examples/shop/app/**"], globals.browser),
  // These run inside a function, so their names are local, as a module's are.
  { files: ["runtime/web/**"], languageOptions: { globals: { ...globals.browser, DocumentTimeline: "readonly", scheduler: "readonly" } } },
  script(["engine/script/**"], {}),
  script(["examples/shop/scripts/**"], { output: "readonly", maestro: "readonly" }),
  { files: ["conformance/**"], languageOptions: { globals: globals.node } },
];
