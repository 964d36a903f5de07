import { defineConfig } from '@playwright/test';
import tests from '../playwright.config';

export default defineConfig(tests, {
  testDir: '.',
  testMatch: 'screenshots.ts',
  globalSetup: '../testing/set-up.ts',
  outputDir: '../test-results',
});
