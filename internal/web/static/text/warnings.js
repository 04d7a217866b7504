// The server's warnings, less their repetitions.

const prefix = 'results may be incomplete or out of date: ';
const states = ['are stale', 'are still being listed', 'are not being mirrored'];

/**
 * Sums up in one text all warnings of shards that are behind. Each request of a
 * view gets its own for each shard, which names the resources that it read.
 * @param {string[]} warnings
 */
export function sortWarnings(warnings) {
  const parsed = warnings.map((text) => ({ text, match: text.startsWith(prefix) ? /shard (\S+) (?:is|are) (stale|still being listed|not being mirrored)$/.exec(text) : null }));
  const ofShards = parsed.flatMap(({ text, match }) => (match ? [{ text, shard: match[1], state: `are ${match[2]}` }] : []));
  const told = new Set();
  const parts = states.flatMap((state) => {
    const shards = [...new Set(ofShards.filter((warning) => warning.state === state && !told.has(warning.shard)).map(({ shard }) => shard))].sort();
    for (const shard of shards) told.add(shard);
    return shards.length ? [`resources on ${shards.length > 1 ? 'shards' : 'shard'} ${shards.join(', ')} ${state}`] : [];
  });
  return {
    behind: ofShards.length > 1 ? prefix + parts.join('; ') : ofShards[0]?.text,
    others: parsed.filter(({ match }) => !match).map(({ text }) => text),
  };
}
