import type { Image } from "@/lib/content";

type Props = { image: Image; sizes?: string; eager?: boolean };

/** Fills a frame whose shape the style sheet sets, so that nothing shifts as it loads. */
export function Picture({ image, sizes = "(min-width: 56rem) 50vw, 100vw", eager }: Props) {
  return (
    <div className="picture">
      <img
        src={image.src}
        srcSet={image.srcSet}
        sizes={image.srcSet && sizes}
        alt={image.alt}
        loading={eager ? "eager" : "lazy"}
        fetchPriority={eager ? "high" : undefined}
      />
    </div>
  );
}
