import { format } from "date-fns/format";

export default function Home() {
  return <main>{format(new Date(0), "yyyy")}</main>;
}
