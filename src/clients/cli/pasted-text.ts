/**
 * Undoes what a chat, a web page or an editor does to YAML and JSON. Every line keeps its number. It could also
 * change a block of prose, so it is only for a text that does not parse as it stands.
 */
export function repairPasted(text: string): string {
  const bare: string = text
    .replace(/^```\w*[ \t]*$/gm, '')
    .replace(/^([ \t]*)\/\//gm, '$1#')
    .replace(/^[ \u00a0]*(?:-[ \u00a0]+)*(?:[\w."-]+:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '));
  // Beside spaces, a tab has no certain width.
  return /^\t* /m.test(bare) ? bare : bare.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}
