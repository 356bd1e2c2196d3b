/** @param {object} _parts */
export function enableEditing(_parts) {}
