export function TrustGate() {
  return null;
}
export const withScriptApproval = <T,>(_projectId: string, action: () => Promise<T>): Promise<T> => action();
