import {
  Button, Chip, CircularProgress, IconButton, Paper, Snackbar, Stack, Table, TableBody, TableCell, TableHead, TableRow,
  TextField, Tooltip,
} from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { AnimatePresence, motion } from 'framer-motion';
import { useEffect, useState } from 'react';
import { Link } from 'react-router';

import { get } from './api.js';
import { NewOrder } from './new_order.jsx';

const FADE = { initial: { opacity: 0 }, animate: { opacity: 1 }, exit: { opacity: 0 } };

/** @param {{ id: number, total: string }[]} orders */
function download(orders) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([orders.map(({ id, total }) => `${id},${total}`).join('\n')]));
  link.download = 'orders.csv';
  link.click();
}

export function Orders() {
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState('');
  const [creating, setCreating] = useState(false);
  const [deleted, setDeleted] = useState([]);
  const [message, setMessage] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed), 300);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data: orders } = useQuery({ queryKey: ['orders', query], queryFn: () => get(`/orders?q=${query}`) });

  const rows = orders?.filter(({ id }) => !deleted.includes(id)).map(({ id, customer, total, status }) => (
    <TableRow component={motion.tr} layout key={id} {...FADE}>
      <TableCell><Link to={`/orders/${id}`}>{id}</Link></TableCell>
      <TableCell>{customer}</TableCell>
      <TableCell>${total}</TableCell>
      <TableCell><Chip size="small" label={status} color={status === 'Paid' ? 'success' : 'default'} /></TableCell>
      <TableCell><Button size="small" onClick={() => setDeleted([...deleted, id])}>Delete</Button></TableCell>
    </TableRow>
  ));
  return (
    <>
      <Stack direction="row" spacing={2} sx={{ my: 2 }}>
        <TextField size="small" label="Search" name="search" value={typed} onChange={(e) => setTyped(e.target.value)} />
        <Button variant="contained" data-testid="new" onClick={() => setCreating(true)}>New order</Button>
        <Button variant="outlined" onClick={() => download(orders)}>Export</Button>
        <Tooltip title="Orders sync hourly"><IconButton aria-label="Help">?</IconButton></Tooltip>
      </Stack>
      {!rows ? <CircularProgress /> : (
        <Paper>
          <Table size="small">
            <TableHead>
              <TableRow>
                {['Id', 'Customer', 'Total', 'Status', ''].map((name) => <TableCell key={name}>{name}</TableCell>)}
              </TableRow>
            </TableHead>
            <TableBody><AnimatePresence>{rows}</AnimatePresence></TableBody>
          </Table>
        </Paper>
      )}
      <NewOrder open={creating} onClose={() => setCreating(false)} onCreated={(id) => setMessage(`Order ${id} created`)} />
      <Snackbar open={!!message} autoHideDuration={4000} onClose={() => setMessage('')} message={message} />
    </>
  );
}
