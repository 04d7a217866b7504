// The rules for the explorer's code. hack/eslint.sh runs them.

import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      'array-callback-return': 'error',
      eqeqeq: 'error',
      'no-console': 'error',
      // The code that writes YAML has to look for control characters.
      'no-control-regex': 'off',
      'no-duplicate-imports': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-template-curly-in-string': 'error',
      'no-throw-literal': 'error',
      'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      'no-use-before-define': ['error', { functions: false, variables: false }],
      'no-var': 'error',
      'prefer-const': 'error',
      // The page's policy refuses these too, but only when they run.
      'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'srcdoc'].map((property) => ({ property, message: 'Build elements with h().' }))],
      // A name that was not imported must not fall back in silence on the window's own.
      'no-restricted-globals': ['error', 'close', 'event', 'find', 'length', 'name', 'open', 'origin', 'parent', 'self', 'status', 'stop', 'top'],
    },
  },
];
