import { Dialog, Heading, ListBox, ListBoxItem } from 'react-aria-components';
import { t } from '../../../protocol/i18n';
import type { GalleryEntry, Thumbnail } from '../../../protocol/workspace';
import { Button } from '../../ui/controls';
import './gallery.css';

function Preview({ thumbnail }: { thumbnail: Thumbnail }) {
  if ('pictureUrl' in thumbnail) return <img className="gallery-preview" src={thumbnail.pictureUrl} alt="" />;
  return (
    <pre className="gallery-preview" aria-hidden>
      {thumbnail.text}
    </pre>
  );
}

export function Gallery({ entries, close }: { entries: GalleryEntry[]; close: (template?: string) => void }) {
  return (
    <Dialog className="popup dialog gallery">
      <Heading slot="title">{t`New project`}</Heading>
      <p className="muted">{t`Choose a sample to start from. Each runs with or without a GPU.`}</p>
      <ListBox
        className="gallery-grid"
        aria-label={t`Samples`}
        layout="grid"
        autoFocus="first"
        onAction={(name) => close(String(name))}
      >
        {entries.map(({ name, title, description, thumbnail }) => (
          <ListBoxItem key={name} id={name} textValue={title} className="gallery-card">
            <Preview thumbnail={thumbnail} />
            <strong>{title}</strong>
            <span className="muted">{description}</span>
          </ListBoxItem>
        ))}
      </ListBox>
      <div className="dialog-buttons">
        <Button onPress={() => close()}>{t`Cancel`}</Button>
      </div>
    </Dialog>
  );
}
