// The schedules that the editor offers without showing a rule. Any other rule is custom.

export const weekdays = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'] as const;
export type Weekday = (typeof weekdays)[number];

export interface Timetable {
  repeat: 'hourly' | 'daily' | 'weekly' | 'monthly' | 'custom';
  /** Hours from one hourly run to the next. It divides 24. */
  every: number;
  days: Weekday[];
  /** -1 is the last. */
  monthDay: number;
  hour: number;
  minute: number;
  custom: string;
}

export const hourIntervals = [1, 2, 3, 4, 6, 8, 12];

export const usualTimetable: Timetable = {
  repeat: 'daily',
  every: 1,
  days: ['MO', 'TU', 'WE', 'TH', 'FR'],
  monthDay: 1,
  hour: 9,
  minute: 0,
  custom: '',
};

export function ruleOf({ repeat, every, days, monthDay, hour, minute, custom }: Timetable): string {
  const at = `BYHOUR=${hour};BYMINUTE=${minute}`;
  return {
    hourly: `FREQ=HOURLY;INTERVAL=${every};BYMINUTE=${minute}`,
    daily: `FREQ=DAILY;${at}`,
    weekly: `FREQ=WEEKLY;BYDAY=${weekdays.filter((day) => days.includes(day))};${at}`,
    monthly: `FREQ=MONTHLY;BYMONTHDAY=${monthDay};${at}`,
    custom,
  }[repeat];
}

/** Anything that the editor's fields would not say exactly stays custom. */
export function timetableOf(rule: string): Timetable {
  const given = rule
    .trim()
    .toUpperCase()
    .replace(/^RRULE:/, '')
    .split(';');
  const parts = new Map(given.map((part) => part.split('=') as [string, string]));
  const number = (name: string, otherwise: number) => Number(parts.get(name) ?? otherwise);
  const days = weekdays.filter((day) => parts.get('BYDAY')?.split(',').includes(day));
  const guess: Timetable = {
    repeat: (['hourly', 'weekly', 'monthly'] as const).find((it) => it.toUpperCase() === parts.get('FREQ')) ?? 'daily',
    every: number('INTERVAL', 1),
    days: days.length > 0 ? days : usualTimetable.days,
    monthDay: number('BYMONTHDAY', 1),
    hour: number('BYHOUR', usualTimetable.hour),
    minute: number('BYMINUTE', 0),
    custom: rule,
  };
  const essence = (all: string[]) =>
    all
      .filter((part) => part && part !== 'INTERVAL=1')
      .sort()
      .join();
  const onTheHour = parts.has('BYHOUR') && !parts.has('BYMINUTE') ? ['BYMINUTE=0'] : [];
  const fits =
    hourIntervals.includes(guess.every) &&
    guess.monthDay >= -1 &&
    essence([...given, ...onTheHour]) === essence(ruleOf(guess).split(';'));
  return fits ? guess : { ...usualTimetable, repeat: 'custom', custom: rule };
}
