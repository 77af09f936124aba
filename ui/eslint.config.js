import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "ui/glue/built/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["**/*worker.js"],
    languageOptions: { globals: { ...globals.worker, Go: "readonly", vaudeHandle: "readonly" } },
  },
  // The speed peer runs on Bun.
  { files: ["fixtures/speed/**"], languageOptions: { globals: { ...globals.node, Bun: "readonly" } } },
  {
    files: ["ui/web/**"],
    rules: {
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"].map((property) => ({
          property,
          message: "Users' text stays text. Only preview.js reads markup.",
        })),
      ],
    },
  },
];
