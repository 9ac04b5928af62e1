/** A UTC time to the second with no zone, as the clients of the model management routes expect it. */
export function zonelessTimestamp(time: Date): string {
  return time.toISOString().slice(0, 19);
}
