export function heldAddress(binding?: string | null): string {
  return binding ? `/routing/held?binding=${encodeURIComponent(binding)}` : '/routing/held';
}
