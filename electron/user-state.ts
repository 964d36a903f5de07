import { z } from 'zod';
import { configPath } from '../core/paths';
import { t } from '../protocol/i18n';
import { languagePreferenceSchema, themePreferenceSchema } from '../protocol/window';
import { StoredFile } from './stored-file';

const MAX_RECENT_FOLDERS = 20;

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });

/** Loose, so that settings which a later release adds survive a return to this one. */
const stateSchema = z.looseObject({
  recentFolders: z.array(z.string()).default([]),
  trustedFolders: z.array(z.string()).default([]),
  theme: themePreferenceSchema.default('system'),
  language: languagePreferenceSchema.catch('system'),
  bounds: boundsSchema.optional(),
});
type State = z.infer<typeof stateSchema>;

/** What the app remembers across folders. The single-instance lock makes this process its only writer. */
export class UserState {
  private constructor(
    private readonly file: StoredFile<State>,
    private state: State,
  ) {}

  static async load(warn: (message: string) => void): Promise<UserState> {
    const file = new StoredFile(configPath('state.json'), stateSchema, t`Your settings`, warn);
    return new UserState(file, (await file.read()) ?? stateSchema.parse({}));
  }

  get current(): Readonly<State> {
    return this.state;
  }

  update(change: Partial<State>): Promise<void> {
    this.state = { ...this.state, ...change };
    return this.file.write(this.state);
  }

  setTrust(folder: string, trusted: boolean): Promise<void> {
    const others = this.state.trustedFolders.filter((other) => other !== folder);
    return this.update({ trustedFolders: trusted ? [...others, folder] : others });
  }

  markRecent(folder: string): Promise<void> {
    const others = this.state.recentFolders.filter((other) => other !== folder);
    return this.update({ recentFolders: [folder, ...others].slice(0, MAX_RECENT_FOLDERS) });
  }
}
