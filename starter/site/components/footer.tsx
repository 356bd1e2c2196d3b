import { Anchor } from "@/components/anchor";
import { Facts } from "@/components/facts";
import { labels, site } from "@/site";

export function Footer() {
  const { tagline, note, links = [], credits } = site.footer;
  const allLinks = [...site.navigation, ...links];
  return (
    <footer className="site-footer" data-tone="inverse">
      <div className="wrap">
        <div className="stack">
          <p className="brand">{site.name}</p>
          {tagline && <p className="tagline">{tagline}</p>}
        </div>
        {allLinks.length > 0 && (
          <ul className="footer-links">
            {allLinks.map((link, index) => (
              <li key={index}>
                <Anchor link={link} />
              </li>
            ))}
          </ul>
        )}
        <Facts />
        {(note || credits) && (
          <div className="small-print">
            {note && <p>{note}</p>}
            {credits && (
              <p className="credits">
                {labels.photos}:
                {credits.map(([photographer, source]) => (
                  <span key={photographer.href}>
                    <Anchor link={photographer} /> / <Anchor link={source} />
                  </span>
                ))}
              </p>
            )}
          </div>
        )}
      </div>
    </footer>
  );
}
