import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import type { ChoiceProps } from './Select';

export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <RadioGroup
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="inline-flex h-7 shrink-0 rounded-md bg-hover p-0.5"
    >
      {options.map(({ value, label, icon: Icon, disabled }) => (
        <Radio.Root
          key={value}
          value={value}
          disabled={disabled}
          className="flex items-center gap-1.5 rounded-[5px] px-2.5 text-xs font-medium whitespace-nowrap text-muted data-checked:bg-raised data-checked:text-fg data-checked:shadow-control data-checked:ring data-checked:ring-line data-disabled:opacity-45 dark:data-checked:bg-selected"
        >
          {Icon && <Icon className="size-3.5" />}
          {label}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
