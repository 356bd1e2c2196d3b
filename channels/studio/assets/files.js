/** The Files tab of a generated project. Its editor is loaded when it is first opened, and outlives the panel. */
class FilesTab extends HTMLElement {
  static observedAttributes = ["data-version", "data-status", "data-query"];

  connectedCallback() {
    void import("./code-editor.js").then(({ showIn }) => this.isConnected && showIn(this));
  }

  attributeChangedCallback() {
    if (this.isConnected) this.connectedCallback();
  }
}

customElements.define("files-tab", FilesTab);
