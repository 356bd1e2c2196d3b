export default function Flawed() {
  return (
    <main>
      <h1>Flawed</h1>
      <div style={{ width: 500 }}>Too wide for a phone</div>
      <input type="text" />
      <p>
        <a href="#prices">Prices</a>
      </p>
      <p>
        <a href="/gone">Gone</a>
      </p>
    </main>
  );
}
