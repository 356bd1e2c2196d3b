import { CalendarDayz, Github, Star, Trashcan as Bin } from "lucide-react";

export default function Home() {
  return (
    <main>
      <Star /> <Github /> Github <CalendarDayz /> <Bin />
    </main>
  );
}
