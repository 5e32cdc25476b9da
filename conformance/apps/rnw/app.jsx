// A small shop in React Native Web and react-navigation.
import React, {useState, useEffect, createContext, useContext} from 'react';
import {AppRegistry, View, Text, TextInput, Pressable, TouchableOpacity, FlatList, Modal, Switch, ScrollView, ActivityIndicator, KeyboardAvoidingView} from 'react-native';
import {NavigationContainer} from '@react-navigation/native';
import {createStackNavigator, CardStyleInterpolators} from '@react-navigation/stack';
import {createBottomTabNavigator} from '@react-navigation/bottom-tabs';
import {GestureHandlerRootView, Swipeable} from 'react-native-gesture-handler';
const Stack = createStackNavigator(), Tabs = createBottomTabNavigator(), Ctx = createContext();
const items = Array.from({length: 300}, (_, i) => ({id: String(i + 1), name: `Tea ${i + 1}`, price: 3 + i % 7}));
const field = {borderWidth: 1, padding: 10, margin: 8};
const Btn = ({title, ...p}) => <Pressable accessibilityRole="button" style={{padding: 12, margin: 8, backgroundColor: p.disabled ? '#ccc' : '#8cf'}} {...p}><Text>{title}</Text></Pressable>;
function Login({navigation}) {
  const [e, setE] = useState(''), [p, setP] = useState(''), [busy, setBusy] = useState(false), [err, setErr] = useState('');
  const go = () => { setBusy(true); setErr(''); setTimeout(() => { setBusy(false); p === 'hunter2!' ? navigation.navigate('Otp') : setErr('Wrong password'); }, 600); };
  return <View><TextInput testID="email" placeholder="Email" keyboardType="email-address" style={field} value={e} onChangeText={setE}/>
    <TextInput testID="password" placeholder="Password" secureTextEntry style={field} value={p} onChangeText={setP} onSubmitEditing={go}/>
    <Btn title="Log in" disabled={!e || !p || busy} onPress={go}/>{busy && <ActivityIndicator/>}{!!err && <Text>{err}</Text>}</View>;
}
function Otp({navigation}) {
  const [d, setD] = useState(['', '', '', '']), refs = React.useRef([]);
  useEffect(() => { const n = d.indexOf(''); if (n > 0) refs.current[n].focus(); if (d.join('') === '4821') navigation.reset({routes: [{name: 'Main'}]}); }, [d]);
  return <View style={{flexDirection: 'row'}}>{d.map((v, i) => <TextInput key={i} ref={r => refs.current[i] = r} testID={'otp-' + i} maxLength={1} keyboardType="number-pad" style={[field, {width: 50}]} value={v} onChangeText={t => setD(o => o.map((x, j) => j === i ? t : x))}/>)}</View>;
}
function Shop({navigation}) {
  const [q, setQ] = useState(''), [dq, setDq] = useState(''), {favs, setFavs} = useContext(Ctx);
  useEffect(() => { const t = setTimeout(() => setDq(q), 400); return () => clearTimeout(t); }, [q]);
  return <View style={{flex: 1}}><TextInput placeholder="Search" testID="search" style={field} value={q} onChangeText={setQ}/>
    <FlatList horizontal style={{flexGrow: 0, minHeight: 50}} data={Array.from({length: 25}, (_, i) => 'Category ' + (i + 1))} renderItem={({item}) => <Text style={{padding: 14, width: 140}}>{item}</Text>}/>
    <FlatList testID="list" data={items.filter(i => i.name.includes(dq))} keyExtractor={i => i.id} renderItem={({item}) =>
      <TouchableOpacity testID={'row-' + item.id} onPress={() => navigation.push('Detail', item)} onLongPress={() => setFavs([...favs, item.id])} style={{padding: 18, borderBottomWidth: 1, flexDirection: 'row', justifyContent: 'space-between'}}>
        <Text>{item.name}</Text>{favs.includes(item.id) && <Text>Favourite</Text>}<Text>${item.price}.00</Text></TouchableOpacity>}/></View>;
}
function Detail({route, navigation}) {
  const [n, setN] = useState(1), [open, setOpen] = useState(false), {cart, setCart} = useContext(Ctx), it = route.params;
  return <ScrollView><Text>About {it.name}</Text><Text>Quantity: {n}</Text><Text>Price: <Text style={{fontWeight: 'bold'}}>${it.price * n}</Text> with tax</Text>
    <Btn title="+" onPress={() => setN(n + 1)}/><Btn title="Add to cart" onPress={() => setOpen(true)}/>
    <Btn title="Related tea" onPress={() => navigation.push('Detail', items[+it.id % 300])}/>
    <Modal transparent animationType="slide" visible={open} onRequestClose={() => setOpen(false)}><View style={{flex: 1, justifyContent: 'flex-end', backgroundColor: '#0008'}}><View style={{backgroundColor: 'white', padding: 20}}>
      <Text>Add {n} to your cart?</Text><Btn title="Add to cart" onPress={() => { setCart([...cart, {...it, n}]); setOpen(false); navigation.popToTop(); }}/><Btn title="Cancel" onPress={() => setOpen(false)}/></View></View></Modal></ScrollView>;
}
function Cart() {
  const {cart, setCart} = useContext(Ctx);
  return <View>{cart.map(c => <Swipeable key={c.id} renderRightActions={() => <Btn title="Delete" onPress={() => setCart(cart.filter(x => x !== c))}/>}><View style={{padding: 22, backgroundColor: 'white'}}><Text>{c.n} x {c.name}</Text></View></Swipeable>)}{!cart.length && <Text>Your cart is empty</Text>}</View>;
}
function Profile() {
  const [on, setOn] = useState(false), [name, setName] = useState('Ann Example, of Long Street 12, Amsterdam, NL'), [bio, setBio] = useState(''), [saved, setSaved] = useState('');
  return <View><TextInput testID="name" style={[field, {width: 300}]} value={name} onChangeText={setName}/><TextInput testID="bio" multiline numberOfLines={3} placeholder="Bio" style={field} value={bio} onChangeText={setBio}/>
    <Switch testID="news" value={on} onValueChange={setOn}/><Btn title="Save" onPress={() => setSaved(`Saved [${name}] [${bio}] ${on}`)}/><Text>{saved}</Text></View>;
}
const Main = () => <Tabs.Navigator screenOptions={{tabBarIcon: () => null}}><Tabs.Screen name="Shop" component={Shop}/><Tabs.Screen name="Cart" component={Cart}/><Tabs.Screen name="Profile" component={Profile}/></Tabs.Navigator>;
function App() {
  const [cart, setCart] = useState([]), [favs, setFavs] = useState([]);
  return <GestureHandlerRootView style={{flex: 1}}><Ctx.Provider value={{cart, setCart, favs, setFavs}}><NavigationContainer><Stack.Navigator initialRouteName={location.hash === '#in' ? 'Main' : 'Login'} screenOptions={{cardStyle: {flex: 1}, ...(location.search === '?anim' ? {animationEnabled: true, cardStyleInterpolator: CardStyleInterpolators.forHorizontalIOS} : {})}}>
    <Stack.Screen name="Login" component={Login} options={{title: 'Welcome'}}/><Stack.Screen name="Otp" component={Otp} options={{title: 'Enter the code'}}/><Stack.Screen name="Main" component={Main} options={{headerShown: false}}/><Stack.Screen name="Detail" component={Detail}/></Stack.Navigator></NavigationContainer></Ctx.Provider></GestureHandlerRootView>;
}
AppRegistry.registerComponent('App', () => App);
AppRegistry.runApplication('App', {rootTag: document.getElementById('root')});
