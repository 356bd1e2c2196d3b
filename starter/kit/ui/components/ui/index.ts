export { Button, ButtonLink } from "./button";
export { Dialog, Modal } from "./dialog";
export { Checkbox, Input, Select, Textarea } from "./field";
export { Form, SubmitButton } from "./form";
export { Header, Page } from "./layout";
export { NavLink } from "./nav-link";
export { Alert, Badge, Card, EmptyState, Table } from "./surface";
