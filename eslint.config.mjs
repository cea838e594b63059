import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.venv/', '.cache/', 'build/', 'dist/', 'anchorlab-report/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] } },
  { files: ['resources/**/*.js', 'tests/**/*.jsx'], languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } } },
  // Without a React plugin, a component that is used only in JSX looks unused.
  { files: ['tests/**/*.jsx'], rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]' }] } },
  // The benchmarks run in Node.js, and hand some of their functions to a page.
  { files: ['**/*.mjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
