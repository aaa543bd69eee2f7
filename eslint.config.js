import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', 'retake-results/', '**/node_modules/'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['harness/page/js/**'], languageOptions: { globals: { config: 'readonly' } } },
  // These are scripts, not modules.
  { files: ['check/explain/js/**', 'harness/page/js/evaluate/**'], languageOptions: { sourceType: 'script' } },
  { files: ['harness/page/js/{settings,storybook}/**'], languageOptions: { sourceType: 'script' } },
];
