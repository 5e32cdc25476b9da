// One page for each Ant Design widget that waits or animates. The address picks it: /?modal
import React, {useEffect, useRef, useState} from 'react';
import {createRoot} from 'react-dom/client';
import {
  Alert, App, AutoComplete, Button, Carousel, Cascader, Checkbox, Collapse, DatePicker, Drawer, Dropdown, Form, Input, Modal, Popconfirm,
  Popover, Progress, Segmented, Select, Skeleton, Spin, Steps, Switch, Table, Tabs, Tag, TimePicker, Tooltip, Tour, Tree,
} from 'antd';
import dayjs from 'dayjs';

const range = (n) => Array.from({length: n}, (_, i) => i + 1);
const options = (labels) => labels.map((value) => ({value, label: value}));

// A static server answers at once, so a timer supplies the latency before a real request.
const server = (ms = 400) => new Promise((done) => setTimeout(done, ms)).then(() => fetch('index.html', {cache: 'no-store'}));

// Each page gets say(), which shows a result above it.
const pages = {
  modal({say}) {
    const [open, setOpen] = useState(false), [saving, setSaving] = useState(false), [name, setName] = useState('');
    const save = async () => {
      setSaving(true);
      await server();
      setSaving(false);
      setOpen(false);
      say(`Renamed to ${name}`);
    };
    return <>
      <Button onClick={() => setOpen(true)}>Rename</Button> <Button onClick={() => say('Shared')}>Share</Button>
      <Modal title="Rename the project" open={open} confirmLoading={saving} onOk={save} onCancel={() => setOpen(false)}>
        <Input placeholder="New name" value={name} onChange={(e) => setName(e.target.value)}/>
      </Modal>
    </>;
  },

  confirm({say}) {
    const {modal} = App.useApp();
    const leave = () => server().then(() => say('You are the last owner'));
    return <Button onClick={() => modal.confirm({title: 'Leave the team?', okText: 'Leave', onOk: leave})}>Leave</Button>;
  },

  drawer({say}) {
    const [open, setOpen] = useState(false), [inStock, setInStock] = useState(false);
    return <>
      <Button onClick={() => setOpen(true)}>Filters</Button> <Button onClick={() => say(inStock ? '3 results' : '9 results')}>Search</Button>
      <Drawer title="Narrow the search" open={open} onClose={() => setOpen(false)} footer={<Button onClick={() => setOpen(false)}>Done</Button>}>
        <Checkbox checked={inStock} onChange={(e) => setInStock(e.target.checked)}>In stock</Checkbox>
      </Drawer>
    </>;
  },

  select: ({say}) => <>
    <Select placeholder="Plan" style={{width: 300}} options={options(['Basic', 'Pro', 'Team'])} onChange={(plan) => say(`Plan is ${plan}`)}/>
    <p><Button onClick={() => say('Subscribed')}>Subscribe</Button></p>
  </>,

  multiselect: ({say}) =>
    <Select mode="multiple" placeholder="Colours" style={{width: 300}} options={options(['Red', 'Green', 'Blue'])} onChange={(all) => say(`Chose ${all.join(' and ')}`)}/>,

  'virtual-list': ({say}) =>
    <Select placeholder="Seat" style={{width: 300}} options={options(range(1000).map((n) => `Seat ${n}`))} onChange={(seat) => say(`Booked ${seat}`)}/>,

  cascader({say}) {
    const places = [{value: 'Peru', label: 'Peru', children: options(['Lima', 'Cusco'])}, {value: 'Norway', label: 'Norway', children: options(['Oslo', 'Bergen'])}];
    return <Cascader placeholder="Place" options={places} onChange={(path) => say(`Going to ${path[1]}`)}/>;
  },

  dropdown({say}) {
    const items = [{key: 'copy', label: 'Duplicate'}, {key: 'export', label: 'Export', children: [{key: 'pdf', label: 'As PDF'}, {key: 'csv', label: 'As CSV'}]}];
    return <Dropdown menu={{items, onClick: ({key}) => say(`Did ${key}`)}}><Button>Actions</Button></Dropdown>;
  },

  'date-picker': ({say}) =>
    <DatePicker placeholder="Arrival" defaultPickerValue={dayjs('2031-03-01')} onChange={(day) => say(`Arriving ${day.format('D MMMM YYYY')}`)}/>,

  'time-picker': ({say}) =>
    <TimePicker placeholder="Start" format="HH:mm" minuteStep={15} showNow={false} onChange={(time) => say(`Starts at ${time.format('HH:mm')}`)}/>,

  tabs: ({say}) => <Tabs animated items={[
    {key: 'profile', label: 'Profile', children: <>Your name is Ann <Button onClick={() => say('Profile saved')}>Save</Button></>},
    {key: 'billing', label: 'Billing', children: <>Your card ends in 42 <Button onClick={() => say('Billing saved')}>Save</Button></>},
  ]}/>,

  segmented({say}) {
    return <Segmented options={['Daily', 'Weekly', 'Monthly']} onChange={(period) => server().then(() => say(`${period} report`))}/>;
  },

  collapse: ({say}) => <Collapse accordion items={[
    {key: 'shipping', label: 'Shipping', children: <div style={{height: 200}}>Ships in two days</div>},
    {key: 'returns', label: 'Returns', children: <Button onClick={() => say('Label printed')}>Print a label</Button>},
  ]}/>,

  tree({say}) {
    const [files, setFiles] = useState();
    const load = () => server().then(() => setFiles(['Budget', 'Salaries'].map((title) => ({title, key: title, isLeaf: true}))));
    return <Tree.DirectoryTree loadData={load} treeData={[{title: 'Finance', key: 'Finance', children: files}]} onSelect={([key]) => say(`Opened ${key}`)}/>;
  },

  message() {
    const {message} = App.useApp();
    return <>
      <Button onClick={() => server().then(() => message.success('Draft saved'))}>Save</Button>{' '}
      <Button onClick={() => server().then(() => message.error('Could not publish', 10))}>Publish</Button>
    </>;
  },

  notification({say}) {
    const {notification} = App.useApp();
    const undo = () => {
      notification.destroy();
      say('Restored');
    };
    return <Button onClick={() => notification.open({title: 'Moved to the archive', actions: <Button onClick={undo}>Undo</Button>})}>Archive</Button>;
  },

  popconfirm() {
    const [names, setNames] = useState(['Invoice 7', 'Invoice 8']);
    const remove = (name) => server().then(() => setNames((all) => all.filter((other) => other !== name)));
    return names.map((name) =>
      <p key={name}><span>{name}</span> <Popconfirm title="Delete it?" okText="Yes, delete" onConfirm={() => remove(name)}><Button>Delete</Button></Popconfirm></p>);
  },

  tooltip: ({say}) => <>
    <Tooltip title="Fetches the newest data" placement="bottom"><Button onClick={() => say('Synced')}>Sync</Button></Tooltip>
    <div><Button onClick={() => say('Closed')}>Close</Button></div>
  </>,

  popover({say}) {
    return <>
      <Popover trigger="click" title="Ann Example" content={<Button onClick={() => say('Following Ann')}>Follow</Button>}><Button>Author</Button></Popover>
      <p style={{marginTop: 200}}>Elsewhere</p>
    </>;
  },

  'loading-button'({say}) {
    const [paying, setPaying] = useState(false), tries = useRef(0);
    const pay = async () => {
      setPaying(true);
      say('');
      await server();
      setPaying(false);
      say(++tries.current === 1 ? 'Card declined' : 'Paid');
    };
    return <Button type="primary" loading={paying} onClick={pay}>Pay</Button>;
  },

  skeleton({say}) {
    const [loading, setLoading] = useState(true);
    useEffect(() => void server().then(() => setLoading(false)), []);
    return <Skeleton active loading={loading}><p>Payment overdue</p><Button onClick={() => say('Settled')}>Settle</Button></Skeleton>;
  },

  spin({say}) {
    const [loading, setLoading] = useState(false), [unread, setUnread] = useState(3);
    const refresh = async () => {
      setLoading(true);
      await server();
      setUnread(5);
      setLoading(false);
    };
    return <>
      <Button onClick={refresh}>Refresh</Button>
      <Spin spinning={loading}><p>{unread} unread</p><Button onClick={() => say(`Read ${unread}`)}>Read all</Button></Spin>
    </>;
  },

  progress({say}) {
    const [percent, setPercent] = useState(0);
    const upload = async () => {
      for (const part of range(4)) {
        await server(200);
        setPercent(part * 25);
      }
      say('One file was too large');
    };
    return <>
      <Button onClick={upload}>Upload</Button> <Button disabled={percent < 100} onClick={() => say('Sent')}>Send</Button>
      <Progress percent={percent}/>
    </>;
  },

  autocomplete({say}) {
    const [found, setFound] = useState([]), debounce = useRef();
    const search = (text) => {
      clearTimeout(debounce.current);
      debounce.current = setTimeout(() => server(200).then(() => setFound(['Bergen', 'Berlin', 'Bern', 'Oslo'].filter((city) => city.startsWith(text)))), 300);
    };
    return <AutoComplete placeholder="City" style={{width: 300}} options={options(found)} showSearch={{onSearch: search}} onSelect={(city) => say(`Flying to ${city}`)}/>;
  },

  // Both switches turn at once. The server refuses the second, which then turns back.
  switch() {
    const [on, setOn] = useState({}), [saving, setSaving] = useState('');
    const turn = (id) => async (value) => {
      setOn((all) => ({...all, [id]: value}));
      setSaving(id);
      await server();
      setSaving('');
      setOn((all) => ({...all, beta: false}));
    };
    return ['news', 'beta'].map((id) => <p key={id}><Switch id={id} checked={!!on[id]} loading={saving === id} onChange={turn(id)}/></p>);
  },

  table({say}) {
    const [asked, setAsked] = useState({page: 1}), [rows, setRows] = useState([]), [loading, setLoading] = useState(true);
    useEffect(() => {
      setLoading(true);
      server().then(() => {
        const all = range(25).map((n) => ({key: n, name: `Order ${n}`}));
        setRows((asked.order === 'descend' ? all.reverse() : all).slice(asked.page * 5 - 5, asked.page * 5));
        setLoading(false);
      });
    }, [asked]);
    const columns = [
      {title: 'Name', dataIndex: 'name', sorter: true, sortDirections: ['descend']},
      {title: 'Action', render: (row) => <a onClick={() => say(`Opened ${row.name}`)}>Open</a>},
    ];
    return <Table columns={columns} dataSource={rows} loading={loading} pagination={{current: asked.page, pageSize: 5, total: 25}}
      onChange={({current}, _, {order}) => setAsked({page: current, order})}/>;
  },

  'virtual-table': ({say}) =>
    <Table virtual pagination={false} scroll={{x: 500, y: 400}} columns={[{title: 'Name', dataIndex: 'name'}]}
      dataSource={range(2000).map((n) => ({key: n, name: `Parcel ${n}`}))} onRow={(row) => ({onClick: () => say(`Tracking ${row.name}`)})}/>,

  carousel({say}) {
    const carousel = useRef();
    return <>
      <Carousel ref={carousel}>{['Spring', 'Summer', 'Autumn'].map((season) =>
        <div key={season}><div style={{padding: 60, background: '#9bd'}}><h3>{season} sale</h3><Button onClick={() => say(`Shopping for ${season}`)}>Shop now</Button></div></div>)}
      </Carousel>
      <Button onClick={() => carousel.current.next()}>Next</Button>
    </>;
  },

  form({say}) {
    const free = (_, name) => server(200).then(() => name === 'admin' && Promise.reject(new Error('That name is taken')));
    return <Form layout="vertical" onFinish={({user}) => say(`Welcome, ${user}`)}>
      <Form.Item label="Email" name="email" rules={[{required: true, message: 'Give your email'}]}><Input/></Form.Item>
      <Form.Item label="User name" name="user" hasFeedback validateDebounce={300} rules={[{validator: free}]}><Input/></Form.Item>
      <Button htmlType="submit">Register</Button>
    </Form>;
  },

  steps() {
    const [step, setStep] = useState(0), [saving, setSaving] = useState(false);
    const next = async () => {
      setSaving(true);
      await server();
      setSaving(false);
      setStep((now) => now + 1);
    };
    return <>
      <Steps current={step} items={[{title: 'Address'}, {title: 'Payment'}, {title: 'Review'}]}/>
      <p>{['Where do you live?', 'How will you pay?', 'Check your order'][step]}</p>
      <Button loading={saving} onClick={next}>Continue</Button>
    </>;
  },

  tour({say}) {
    const [open, setOpen] = useState(false), first = useRef(), second = useRef();
    return <>
      <Button ref={first} onClick={() => setOpen(true)}>Show me around</Button>
      <p style={{margin: 200}}><Button ref={second} onClick={() => say('Created')}>Create</Button></p>
      <Tour open={open} onClose={() => setOpen(false)}
        steps={[{title: 'Start here', target: () => first.current}, {title: 'Then make something', target: () => second.current}]}/>
    </>;
  },

  alert: ({say}) => <>
    <Alert title="Your trial ends soon" description="Upgrade to keep your data." closable={{closeIcon: 'Dismiss'}}/>
    <Button onClick={() => say('Upgraded')}>Upgrade</Button>
  </>,
};

function Page() {
  const [said, say] = useState(''), Widget = pages[location.search.slice(1)];
  const links = Object.keys(pages).map((name) => <Tag key={name}><a href={`?${name}`}>{name}</a></Tag>);
  return <App style={{padding: 24, width: 600}}><p style={{height: 80}}>{said}</p>{Widget ? <Widget say={say}/> : links}</App>;
}
createRoot(document.getElementById('root')).render(<Page/>);
