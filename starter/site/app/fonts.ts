export const fonts: URL[] = [];
