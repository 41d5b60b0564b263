import * as z from 'zod/mini';

export interface Command<Input extends z.ZodMiniType = z.ZodMiniType, Output = unknown> {
  input: Input;
  /** Carries the type only. */
  output?: Output;
}

/** `returning<Thread>().from({ id })` declares a command by its result type and its input fields. */
export const returning = <Output = void>() => ({
  from: <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
    ({ input: z.strictObject(shape) }) as Command<ReturnType<typeof z.strictObject<Shape>>, Output>,
});

/** A stored id. Ids become file names, so they are never paths. */
export const id = z.string().check(z.regex(/^[\w-]{1,64}$/));

/** A thread's current checkout, or a project's own. */
export const checkoutTarget = z.union([z.strictObject({ threadId: id }), z.strictObject({ projectId: id })]);
export type CheckoutTarget = z.infer<typeof checkoutTarget>;

export const agentChoice = z.object({
  name: z.string(),
  model: z.optional(z.string()),
  effort: z.optional(z.string()),
  permissions: z.optional(z.string()),
});
