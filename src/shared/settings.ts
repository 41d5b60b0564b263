import * as z from 'zod/mini';

const setting = <Schema extends z.ZodMiniType>(schema: Schema, initial: z.infer<Schema>, expected: string) => ({
  schema,
  initial,
  expected,
});

const rebuildableFolders = [
  'node_modules',
  '.pnpm-store',
  '.venv',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.tox',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.turbo',
  '.parcel-cache',
  '.gradle',
];

export const settingDefinitions = {
  'worktrees.keep': setting(z.union([z.int().check(z.positive()), z.literal('off')]), 15, 'a number from 1, or off'),
  /** Empty means `$COPPICE_HOME/worktrees`. */
  'worktrees.root': setting(z.string(), '', 'an absolute folder path'),
  'worktrees.spare': setting(z.boolean(), true, 'true or false'),
  'snapshots.rebuildable': setting(z.array(z.string()), rebuildableFolders, 'a JSON list of folder names'),
  branchPrefix: setting(z.string(), 'coppice/', 'text that can start a branch name'),
  /** Empty means the first agent found, never Shell. */
  'agents.default': setting(z.string(), '', 'the name of an agent'),
  'agents.custom': setting(
    z.array(z.object({ name: z.string().check(z.minLength(1)), command: z.string(), args: z.array(z.string()) })),
    [],
    'a JSON list of {name, command, args}',
  ),
  /** Empty means the first editor found. */
  editor: setting(z.string(), '', 'the id of an editor'),
  theme: setting(z.enum(['system', 'light', 'dark']), 'system', 'system, light or dark'),
  notifications: setting(z.boolean(), true, 'true or false'),
};

export type SettingKey = keyof typeof settingDefinitions;
export type Settings = { [Key in SettingKey]: z.infer<(typeof settingDefinitions)[Key]['schema']> };
