import js from "@eslint/js";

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
];
