import type { Command } from 'commander';

export function addRemoteCommand(_program: Command): void {}
