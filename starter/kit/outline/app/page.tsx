import type { ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { AppShell } from "@/components/ui/shell";
import { Skeleton } from "@/components/ui/skeleton";
import outline from "./outline.json";

type Shell = ComponentProps<typeof AppShell>;

const still = "motion-safe:animate-none";
const fills = ["bg-primary/80", "bg-accent/80", "bg-secondary/80"];

/** Blank rows, since what a section holds is not written yet. */
function Rows() {
  return fills.map((fill) => (
    <div key={fill} className="flex items-center gap-3">
      <Skeleton className={`size-9 shrink-0 ${fill} ${still}`} />
      <div className="grid flex-1 gap-2">
        <Skeleton className={`h-2.5 w-2/5 bg-foreground/15 ${still}`} />
        <Skeleton className={`h-2.5 w-3/4 ${still}`} />
      </div>
    </div>
  ));
}

export default function Outline() {
  const logo = outline.logo && <img src={outline.logo} alt="" />;
  return (
    <AppShell variant={outline.shell as Shell["variant"]} tone={outline.tone as Shell["tone"]} brand={outline.name} logo={logo} links={outline.links}>
      <Page
        title={outline.title}
        description={outline.description}
        actions={outline.action && <Button>{outline.action}</Button>}
        className="grid gap-5 md:grid-cols-2"
      >
        {outline.sections.map(({ name, purpose }, index) => (
          <Card key={index} className="md:first:nth-last-[odd]:col-span-2">
            <CardHeader>
              <CardTitle>{name}</CardTitle>
              <CardDescription>{purpose}</CardDescription>
            </CardHeader>
            <CardContent className="mt-auto grid gap-4">
              <Rows />
            </CardContent>
          </Card>
        ))}
      </Page>
    </AppShell>
  );
}
