export { default } from "../crash/page";
