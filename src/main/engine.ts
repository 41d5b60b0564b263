import fs from 'node:fs';
import type { CommandName, Group, Input, Output } from '../shared/contract';
import { recoverAbandoned } from './journal/recover';
import { type Handlers, type Operation, unattended } from './operation';
import { statePath } from './storage/paths';

// Loaded on first use, so that a command pays only for its own code.
const groups: { [G in Group]: () => Promise<{ handlers: Handlers<G> }> } = {
  project: () => import('./projects/handlers'),
  thread: () => import('./threads/handlers'),
  handoff: () => import('./handoff/handlers'),
  worktree: () => import('./worktrees/handlers'),
  settings: () => import('./settings/handlers'),
  upkeep: () => import('./upkeep/handlers'),
  checkout: () => import('./checkouts/handlers'),
  turn: () => import('./turns/handlers'),
  transcript: () => import('./transcripts/handlers'),
  agent: () => import('./agents/handlers'),
  history: () => import('./history/handlers'),
  environment: () => import('./environments/handlers'),
  terminal: () => import('./terminals/handlers'),
  review: () => import('./review/handlers'),
  ship: () => import('./ship/handlers'),
  automation: () => import('./automations/handlers'),
  race: () => import('./races/handlers'),
  host: () => import('./hosts/handlers'),
  peer: () => import('./hosts/peer-handlers'),
  tool: () => import('./tools/handlers'),
  editor: () => import('./editors/handlers'),
};

let recovered: Promise<unknown> | undefined;

/** Runs a command on this computer, whatever thread it is about. */
export async function callHere<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  operation: Operation,
): Promise<Output<Name>> {
  const [group, verb] = name.split('.') as [Group, string];
  const { handlers } = await groups[group]();
  const handler = Reflect.get(handlers, verb) as (input: Input<Name>, operation: Operation) => Output<Name>;
  return handler(input, operation);
}

const mayConcernHost = (input: unknown) =>
  (input as { host?: string }).host !== undefined || fs.existsSync(statePath('hosts'));

/** The one way into the engine, for every front end. */
export async function call<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
  operation: Partial<Operation> = {},
): Promise<Output<Name>> {
  recovered ??= recoverAbandoned();
  await recovered;
  const run = mayConcernHost(input) ? (await import('./hosts/route')).route : callHere;
  return run(name, input, { ...unattended, ...operation });
}
