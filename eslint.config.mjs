import js from "@eslint/js";

// Each folder of the page runtime may import only from those before it.
const LAYERS = "core activity locate input extract world suggest learn record repair".split(" ");

const layerRules = LAYERS.map((layer, at) => {
  const allowed = ["\\./\\w+\\.js$", ...LAYERS.slice(0, at).map((lower) => `\\.\\./${lower}/`)];
  const patterns = [{ regex: `^(?!${allowed.join("|")})`, message: `${layer} may not import from there.` }];
  return {
    files: [`otto_dsl/browser/page/${layer}/*.js`],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
});

export default [
  { ignores: ["**/*", "!otto_dsl/", "!otto_dsl/browser/", "!otto_dsl/browser/page/**"] },
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals, and checks every name.
      "no-undef": "off",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ExportDefaultDeclaration, ExportAllDeclaration, ImportDefaultSpecifier, ImportNamespaceSpecifier",
          message: "The linker takes named imports and exports only.",
        },
      ],
    },
  },
  ...layerRules,
  {
    files: ["otto_dsl/browser/page/**/*.js"],
    ignores: [`otto_dsl/browser/page/{${LAYERS}}/*.js`],
    rules: { "no-restricted-syntax": ["error", { selector: "Program", message: "Put it in a layer." }] },
  },
];
