import { ButtonLink, Page } from "@/components/ui";
import { labels } from "@/lib/labels";

export default function NotFound() {
  return (
    <Page title={labels.notFound} width="narrow">
      <ButtonLink href="/">{labels.home}</ButtonLink>
    </Page>
  );
}
