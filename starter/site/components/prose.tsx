const BULLET = "- ";

/** Plain text as paragraphs and lists. */
export function Prose({ text }: { text?: string }) {
  if (!text) return null;
  // A paragraph also ends where a list starts.
  const parts = text.split(/\n\s*\n/).flatMap((part) => {
    const start = part.startsWith(BULLET) ? -1 : part.indexOf(`\n${BULLET}`);
    return start < 0 ? [part] : [part.slice(0, start), part.slice(start + 1)];
  });
  return (
    <div className="prose">
      {parts.map((part, index) =>
        part.startsWith(BULLET) ? (
          <Points key={index} points={part.slice(BULLET.length).split(`\n${BULLET}`)} />
        ) : (
          <p key={index}>{part}</p>
        ),
      )}
    </div>
  );
}

export function Points({ points }: { points: string[] }) {
  return (
    <ul className="points">
      {points.map((point, index) => (
        <li key={index}>{point}</li>
      ))}
    </ul>
  );
}
