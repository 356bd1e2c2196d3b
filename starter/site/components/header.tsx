import { Anchor } from "@/components/anchor";
import { MobileMenu } from "@/components/mobile-menu";
import { labels, site } from "@/site";

export function Header() {
  const links = (
    <>
      {site.navigation.map((link) => (
        <Anchor key={link.href} link={link} />
      ))}
      {site.action && <Anchor link={site.action} className="button" />}
    </>
  );
  return (
    <header className="site-header">
      <a className="skip button" href="#main_content">
        {labels.skip}
      </a>
      <div className="wrap">
        <a className="brand" href="/">
          {site.logo && <img src={site.logo} alt="" height={40} />}
          {site.name}
        </a>
        {(site.navigation.length > 0 || site.action) && (
          <>
            <nav aria-label={labels.menu}>{links}</nav>
            <MobileMenu label={labels.menu}>{links}</MobileMenu>
          </>
        )}
      </div>
    </header>
  );
}
