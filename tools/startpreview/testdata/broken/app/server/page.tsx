export const dynamic = "force-dynamic";

export default function Server() {
  throw new Error("the orders table is missing");
}
