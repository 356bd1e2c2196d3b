export const books = [
  { title: "Salt Roads", pages: 320 },
  { title: "A Year of Moss", pages: 180 },
];

export const byTitle = (list) => list.toSorted((a, b) => a.title.localeCompare(b.title));
