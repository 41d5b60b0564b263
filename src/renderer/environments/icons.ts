import { Bug, FlaskConical, type LucideIcon, Play, Wrench } from 'lucide-react';

const icons = new Map<string, LucideIcon>(Object.entries({ run: Play, test: FlaskConical, debug: Bug }));

/** Files in the wild name other icons too. */
export const iconOf = (name: string) => icons.get(name.toLowerCase()) ?? Wrench;
