import {
  Autocomplete, Button, Checkbox, Dialog, DialogActions, DialogContent, DialogTitle, FormControlLabel, MenuItem, Stack,
  TextField,
} from '@mui/material';
import { useMutation } from '@tanstack/react-query';

import { post } from './api.js';

/** @param {{ open: boolean, onClose: () => void, onCreated: (id: number) => void }} props */
export function NewOrder({ open, onClose, onCreated }) {
  const saving = useMutation({
    mutationFn: () => post('/orders', { key: crypto.randomUUID() }),
    onSuccess({ id }) {
      onClose();
      onCreated(id);
    },
  });
  return (
    <Dialog open={open} onClose={onClose} fullWidth>
      <DialogTitle>Create an order</DialogTitle>
      <DialogContent>
        <Stack spacing={2} sx={{ mt: 1 }}>
          <TextField label="Customer" name="customer" />
          <TextField select label="Status" defaultValue="Pending">
            {['Paid', 'Pending', 'Refunded'].map((status) => <MenuItem key={status} value={status}>{status}</MenuItem>)}
          </TextField>
          <Autocomplete
            options={['Germany', 'Georgia', 'Ghana', 'France']}
            renderInput={(props) => <TextField {...props} label="Country" name="country" />}
          />
          <FormControlLabel control={<Checkbox />} label="Gift wrap" />
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="contained" loading={saving.isPending} onClick={() => saving.mutate()}>Save</Button>
      </DialogActions>
    </Dialog>
  );
}
