"use client";

import { Button, Page } from "@/components/ui";
import { labels } from "@/lib/labels";

export default function ErrorPage({ retry }: { retry: () => void }) {
  return (
    <Page title={labels.failed} width="narrow">
      <Button onClick={retry}>{labels.retry}</Button>
    </Page>
  );
}
