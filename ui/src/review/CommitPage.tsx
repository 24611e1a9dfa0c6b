export default function CommitPage() {
  return null;
}
