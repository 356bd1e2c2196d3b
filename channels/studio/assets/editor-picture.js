// Replacing a picture, and saying what it shows.
import { encode } from "./composer.js";
import { quoted } from "./editor-model.js";
import { shelve } from "./editor-shelf.js";

const MIB = 1 << 20;

/**
 * @typedef {import("./editor-model.js").Model} Model
 * @typedef {import("./editor-model.js").Subject} Subject
 */

/**
 * The change that has been made to a picture.
 * @param {Model} model
 * @param {string} target
 */
export const pictureChange = (model, target) => model.draft.find(`picture ${target}`);

/**
 * @param {Model} model
 * @param {Subject} subject
 * @param {HTMLInputElement} chooser says which files are taken, and has one
 */
export async function replacePicture(model, { target, label, was }, chooser) {
  const file = chooser.files?.[0];
  chooser.value = "";
  if (!file) return;
  const maxBytes = Number(chooser.dataset.maxBytes);
  if (!chooser.accept.split(",").includes(file.type)) throw new Error(`${file.name} is not a PNG, JPEG, WebP, GIF or SVG image.`);
  if (file.size > maxBytes) throw new Error(`${file.name} is larger than ${maxBytes / MIB} MiB.`);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  const isSound = await image.decode().then(() => true, () => false);
  URL.revokeObjectURL(image.src);
  if (!isSound) throw new Error(`${file.name} is damaged, and cannot be shown.`);
  // The old description is of another picture.
  const edit = { op: "picture", target, picture: await encode(file), text: "" };
  await model.change({ key: `picture ${target}`, says: `${label}: ${file.name}`, was, file: { mediaType: file.type, shelved: shelve(edit.picture.data) }, edits: [edit] });
}

/**
 * @param {Model} model
 * @param {Subject} subject
 * @param {string} text
 * @param {unknown} gesture
 */
export function describePicture(model, { target, label, was }, text, gesture) {
  const { file, edits: [{ picture } = { picture: undefined }] = [] } = pictureChange(model, target) ?? {};
  const says = `${label}: ${picture ? `${picture.name}, ` : ""}described as ${quoted(text)}`;
  return model.change({ key: `picture ${target}`, says, was, file, edits: [{ op: "picture", target, picture, text }] }, gesture);
}

/**
 * @param {Model} model
 * @param {Subject} subject
 * @param {boolean} isBuilt
 */
export function removeLogo(model, { target, was }, isBuilt) {
  return model.change({ key: `picture ${target}`, says: "Removed the logo", was, edits: isBuilt || model.draft.save ? [{ op: "remove", target }] : [] });
}
