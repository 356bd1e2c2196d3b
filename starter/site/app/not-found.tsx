import { labels, site } from "@/site";

export default function NotFound() {
  return (
    <div className="band narrow">
      <div className="wrap">
        <div className="intro">
          <h1>{labels.notFound}</h1>
          <a className="button" href="/">
            {site.name}
          </a>
        </div>
      </div>
    </div>
  );
}
